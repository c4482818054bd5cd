package main

import (
	"fmt"
	"log/slog"
	"strconv"

	"github.com/spf13/cobra"

	"till/internal/delivery/kafka"
)

func kafkaCommand() *cobra.Command {
	var (
		service shopFlags
		bridge  kafka.Bridge
		from    map[string]int64
	)
	cmd := &cobra.Command{
		Use:     "kafka",
		Short:   "Publish a shop's events to Kafka, and take its commands from Kafka",
		Example: "  till kafka --shop cafe --kafka-brokers 127.0.0.1:9092 --events-topic cafe.events --commands-topic cafe.commands",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if bridge.CommandsFrom, err = byPartition(from); err != nil {
				return err
			}
			if bridge.Till, err = service.client(); err != nil {
				return err
			}
			bridge.Shop, bridge.Log = service.shop, slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), nil))
			return bridge.Run(cmd.Context())
		},
	}
	flags, cluster := cmd.Flags(), &bridge.Cluster
	service.addFlags(flags)
	flags.StringVar(&bridge.EventsTopic, "events-topic", "", "topic to publish the shop's events to")
	flags.Int64Var(&bridge.After, "after", 0, "publish only the events after this seq")
	flags.StringVar(&bridge.CommandsTopic, "commands-topic", "", "topic to take commands from")
	flags.StringToInt64Var(&from, "commands-from", nil, "where to go on once the bridge has stopped for a lost position, as partition=offset,partition=offset")
	flags.StringVar(&bridge.DeadLetterTopic, "dead-letter-topic", "", "topic for malformed and refused commands (default COMMANDS-TOPIC.dead-letter)")
	flags.StringSliceVar(&cluster.Brokers, "kafka-brokers", nil, "brokers, as host:port,host:port")
	flags.StringVar(&bridge.Group, "kafka-group", "", "prefix of the bridge's consumer groups (default till-SHOP)")
	flags.StringVar(&bridge.EventsGroup, "kafka-events-group", "", "group that holds the position in the events; a new one publishes them again (default KAFKA-GROUP.events)")
	flags.StringVar(&bridge.InstanceID, "kafka-instance-id", "", "name that this bridge keeps over restarts, to resume without a rebalance")
	flags.BoolVar(&cluster.TLS, "kafka-tls", false, "connect with TLS")
	flags.StringVar(&cluster.CAFile, "kafka-tls-ca", "", "PEM file of authorities to trust instead of the system's")
	flags.StringVar(&cluster.CertFile, "kafka-tls-cert", "", "PEM file of a client certificate")
	flags.StringVar(&cluster.KeyFile, "kafka-tls-key", "", "PEM file of its key")
	flags.StringVar(&cluster.Mechanism, "kafka-sasl-mechanism", "", "plain, scram-sha-256 or scram-sha-512")
	flags.StringVar(&cluster.User, "kafka-sasl-user", "", "SASL user")
	flags.StringVar(&cluster.Password, "kafka-sasl-password", "", "SASL password")
	fromEnvironment(flags, "events-topic", "commands-topic", "dead-letter-topic",
		"kafka-brokers", "kafka-group", "kafka-events-group", "kafka-instance-id",
		"kafka-tls", "kafka-tls-ca", "kafka-tls-cert", "kafka-tls-key",
		"kafka-sasl-mechanism", "kafka-sasl-user", "kafka-sasl-password")
	return cmd
}

func byPartition(offsets map[string]int64) (map[int32]int64, error) {
	parsed := map[int32]int64{}
	for name, offset := range offsets {
		partition, err := strconv.ParseInt(name, 10, 32)
		if err != nil || partition < 0 || offset < 0 {
			return nil, fmt.Errorf("--commands-from takes partition=offset, such as 0=120, and not %s=%d", name, offset)
		}
		parsed[int32(partition)] = offset
	}
	return parsed, nil
}
