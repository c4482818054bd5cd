package ledger

import (
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"till/ledger/pg"
	"till/shop"
)

// definitionTables says where each kind of topic is kept. The shop's own row has its rate of earning.
var definitionTables = map[shop.TopicKind]definitionTable{
	shop.ItemTopic:     newDefinitionTable("item_definitions", "sku", "definition"),
	shop.CouponTopic:   newDefinitionTable("coupons", "code", "terms"),
	shop.DrawTopic:     newDefinitionTable("draws", "name", "draw"),
	shop.LocationTopic: newDefinitionTable("locations", "name", "value"),
	shop.OverrideTopic: newDefinitionTable("overrides", "name", "value"),
	shop.RosterTopic:   newDefinitionTable("rosters", "name", "value"),
	shop.RefillTopic:   newDefinitionTable("refills", "name", "value"),
}

var addStocks, deleteItem = sqlFile("add_stocks"), sqlFile("delete_item")

type definitionTable struct{ name, save, find, list string }

func newDefinitionTable(name, key, value string) definitionTable {
	fill := strings.NewReplacer("{table}", "till."+name, "{key}", key, "{value}", value).Replace
	list := fill(`SELECT {key}, {value} FROM {table} WHERE shop = $1`)
	return definitionTable{
		name: name, save: fill(sqlFile("save_definitions")), list: list,
		find: fill(`SELECT found.* FROM unnest($2::text[]) AS asked, LATERAL (` + list + ` AND {key} = asked LIMIT 1) found`),
	}
}

func queueDefinitions(batch *pgx.Batch, effects []effect) {
	if !slices.ContainsFunc(effects, func(each effect) bool { return len(each.Definitions) > 0 }) {
		return
	}
	for kind, table := range definitionTables {
		var (
			shops        []int32
			names, texts []string
		)
		for _, effect := range effects {
			for topic, definition := range effect.Definitions {
				if topic.Kind == kind {
					_, text := shop.Define(definition)
					shops, names, texts = append(shops, effect.Number), append(names, topic.Name), append(texts, string(text))
				}
			}
		}
		if len(shops) > 0 {
			batch.Queue(table.save, shops, names, texts)
		}
		if len(shops) > 0 && kind == shop.ItemTopic {
			batch.Queue(addStocks, shops, names)
		}
	}
}

// queueTopics reads some definitions into a map.
func (t *Tx) queueTopics(batch *pgx.Batch, topics []shop.Topic, into map[shop.Topic]shop.Defined) {
	into[shop.Earning], _ = shop.Define(shop.EarningAt(t.Shop.Head.EarnRate))
	queueDefined(batch, t.Shop.Number, topics, into)
}

// queueDefined is queueTopics, for those that have tables.
func queueDefined(batch *pgx.Batch, number int32, topics []shop.Topic, into map[shop.Topic]shop.Defined) {
	asked := map[shop.TopicKind][]string{}
	for _, topic := range topics {
		if topic != shop.Earning {
			asked[topic.Kind] = append(asked[topic.Kind], topic.Name)
		}
	}
	for kind, names := range asked {
		batch.Queue(definitionTables[kind].find, number, names).Query(eachDefinition(kind, func(topic shop.Topic, value any) error {
			into[topic], _ = shop.Define(value)
			return nil
		}))
	}
}

// eachDefinition reads the rows of a table's find or list.
func eachDefinition(kind shop.TopicKind, visit func(shop.Topic, any) error) func(pgx.Rows) error {
	return pg.EachRow(func(row pgx.Row) error {
		var text []byte
		topic := shop.Topic{Kind: kind}
		if err := row.Scan(&topic.Name, &text); err != nil {
			return err
		}
		value, err := topic.Decode(text)
		if err != nil {
			return err
		}
		return visit(topic, value)
	})
}
