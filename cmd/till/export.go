package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"till/internal/catalogue"
)

type exporter func(*catalogue.Remote, context.Context, catalogue.Output, catalogue.Filters) error

var (
	separators  = map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t'}
	filterUsage = map[string]string{
		"from":     "first business day, as YYYY-MM-DD",
		"to":       "last business day, as YYYY-MM-DD",
		"status":   "all, waiting, held, confirmed, cancelled, expired or refunded, in place of the orders that were ever confirmed",
		"customer": "only this customer's orders",
		"product":  "only this product's items",
		"location": "only this location, by its id; items then have the price, active and any stock of their own there",
		"sku":      "only those that have this item",
		"group-by": "location or sku: a row for each of those",
	}
)

func exportCommand() *cobra.Command {
	return group("export", "Write a shop's items, orders, refunds or sales as CSV",
		exportList("items", "Write the items, in a form that imports again", (*catalogue.Remote).ExportItems, "product", "location"),
		exportList("orders", "Write a row for each order line, newest first", (*catalogue.Remote).ExportOrders, "from", "to", "status", "customer", "location", "sku"),
		exportList("refunds", "Write a row for each refund, newest first", (*catalogue.Remote).ExportRefunds, "from", "to", "location", "sku"),
		exportList("sales", "Write a row for each business day and payment", (*catalogue.Remote).ExportSales, "from", "to", "location", "group-by"),
	)
}

func exportList(name, short string, export exporter, filterNames ...string) *cobra.Command {
	var target shopFlags
	var separator string
	var filters catalogue.Filters
	fields := map[string]*string{
		"from": (*string)(&filters.From), "to": (*string)(&filters.To), "status": (*string)(&filters.Status),
		"customer": &filters.Customer, "product": &filters.Product, "location": &filters.Location, "sku": &filters.SKU, "group-by": &filters.GroupBy,
	}
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  till export " + name + " --shop cafe > " + name + ".csv",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if separators[separator] == 0 {
				return errors.New("--separator must be comma, semicolon or tab")
			}
			remote, err := openCatalogue(cmd.Context(), &target)
			if err != nil {
				return err
			}
			return export(remote, cmd.Context(), catalogue.Output{Writer: cmd.OutOrStdout(), Separator: separators[separator]}, filters)
		},
	}
	target.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&separator, "separator", "comma", "comma, semicolon or tab")
	for _, filter := range filterNames {
		cmd.Flags().Func(filter, filterUsage[filter], nonEmpty(fields[filter]))
	}
	return cmd
}
