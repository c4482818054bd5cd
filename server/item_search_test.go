package server_test

import (
	"net/url"
	"strings"
	"testing"
)

func TestItemsAreFoundByAPartOfTheirNameOrSKU(t *testing.T) {
	eachDecider(t, func(t *testing.T, s *store) {
		s.item("a-TEA", `{"name": "Sencha", "product": "drinks"}`)
		s.item("b", `{"name": "Steamed bun", "active": false}`)
		s.item("c", `{"name": "CAFÉ Крем 라떼", "product": "drinks"}`)
		s.item("d", `{"name": "100% o'clock a\\b x_y"}`)
		for q, want := range map[string][]string{
			"tea": {"a-TEA", "b"}, "SENCH": {"a-TEA"}, "d bu": {"b"}, "café": {"c"}, "кРЕМ": {"c"}, "라떼": {"c"},
			"cafe": {"c"}, "bün  STEAMED": {"b"}, "sencha a-tea": {"a-TEA"}, "sencha bun": nil, strings.Repeat("n u ", 40): nil,
			"%": {"d"}, "_": {"d"}, `\`: {"d"}, "'": {"d"}, ".*": nil, "teasencha": nil,
		} {
			wantSame(t, "items with "+q, column[string](s.get("/items?q="+url.QueryEscape(q)), "sku"), want)
		}
		wantSame(t, "drinks with tea", column[string](s.get("/items?q=tea&product=drinks"), "sku"), []string{"a-TEA"})
		wantSame(t, "pages", s.pages("/items?q=C&limit=2", "sku"), [][]string{{"a-TEA", "c"}, {"d"}})
		s.get("/items?q=sencha").Want(200, `{"data": [`+string(s.get("/items/a-TEA").Body)+`]}`)
		for _, q := range []string{"", "%00", "%FF", strings.Repeat("a", 257)} {
			s.get("/items?q="+q).Want(400, `{"field": "q"}`)
		}
	})
}
