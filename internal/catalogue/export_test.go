package catalogue

import (
	"bytes"
	"encoding/csv"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"till/internal/service/tilltest"
)

func TestOrdersRefundsAndSalesExport(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.mustImport("sku,name,price,stock\n007,Mug,100,9\ntea,Tea,5,9", 2, 0, 0)
	sold := s.call("POST", "/orders", "sold", `{"customer": "=cmd()", "payment": "external", "reference": "1-2",
		"lines": [{"sku": "007", "quantity": 3}, {"sku": "tea", "quantity": 1}]}`).Want(201).Text("id")
	s.call("POST", "/orders/"+sold+"/refunds", "refund", `{"lines": [{"sku": "007", "quantity": 2}], "reason": "=chipped"}`).Want(200)
	held := s.call("POST", "/orders", "held", `{"customer": "김", "payment": "external", "hold_seconds": 60,
		"lines": [{"sku": "tea", "quantity": 2}]}`).Want(201).Text("id")

	const at = "2027-03-01T10:00:00+09:00"
	heldRow := held + "," + at + ",,2027-03-01,held,김,external,,,tea,2,5,10,0,0,10,0,0,10,0,0,0,,,0,,,,,"
	soldRow := sold + "," + at + "," + at + ",2027-03-01,confirmed,'=cmd(),external,'1-2,,"
	for _, each := range []struct {
		file string
		want []string
	}{
		{s.export(s.ExportOrders, Filters{}), []string{soldRow + "'007,3,100,300,2,200,300,0,0,300,0,0,0,,,0,,,,,", soldRow + "tea,1,5,5,0,0,5,0,0,5,0,0,0,,,0,,,,,"}},
		{s.export(s.ExportOrders, Filters{Status: "all"}), []string{heldRow, soldRow + "'007,3,100,300,2,200,300,0,0,300,0,0,0,,,0,,,,,", soldRow + "tea,1,5,5,0,0,5,0,0,5,0,0,0,,,0,,,,,"}},
		{s.export(s.ExportOrders, Filters{Status: "held"}), []string{heldRow}},
		{s.export(s.ExportRefunds, Filters{}), []string{"4,2027-03-01," + at + "," + sold + ",'=cmd(),external,2 x 007,true,'=chipped,2,200,0,200,0,,"}},
		{s.export(s.ExportRefunds, Filters{To: "2027-02-28"}), []string{}},
		{s.export(s.ExportSales, Filters{}), []string{"2027-03-01,external,1,305,200,0,0,"}},
		{s.export(s.ExportSales, Filters{From: "2027-03-02"}), []string{}},
	} {
		if _, err := csv.NewReader(strings.NewReader(each.file)).ReadAll(); err != nil || !strings.HasPrefix(each.file, byteOrderMark) {
			t.Errorf("%q is not CSV with a byte-order mark: %v", each.file, err)
		}
		if diff := cmp.Diff(each.want, strings.Split(strings.TrimSpace(each.file), "\r\n")[1:]); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	}
	var file bytes.Buffer
	if err := s.ExportOrders(t.Context(), Output{&file, ','}, Filters{From: "March"}); err == nil || file.Len() > 0 {
		t.Errorf("a bad filter gave %v and %q", err, file.String())
	}
}

func TestExportedAmountsSumToWhatWasPaidAndRefunded(t *testing.T) {
	t.Parallel()
	s := newShop(t, newServer(t), "cafe")
	s.mustImport("sku,name,price,unlimited\nmug,Mug,100,yes\ntea,Tea,350,yes", 2, 0, 0)
	s.call("PATCH", "", "", `{"earn_basis_points": 1000}`).Want(200)
	s.call("PUT", "/coupons/OFF", "", `{"amount_off": 100}`).Want(201)
	s.call("POST", "/customers/ana/points", "top-up", `{"amount": 400}`).Want(200)
	order := s.call("POST", "/orders", "order", `{"customer": "ana", "payment": "external", "coupon": "OFF", "points": 400,
		"lines": [{"sku": "mug", "quantity": 3}, {"sku": "tea", "quantity": 2}]}`).Want(201, `{"total": 900, "earned": 50}`).Text("id")

	for i, step := range []struct {
		refund                     string
		refunded, points, unearned int64
	}{
		{`{"lines": [{"sku": "tea", "quantity": 1}]}`, 315, 315, 0},
		{`{"total": 400}`, 715, 400, 32},                             // More than the first line cost.
		{`{"lines": [{"sku": "mug", "quantity": 3}]}`, 900, 400, 50}, // Cut to what is left.
		{`{"lines": [{"sku": "tea", "quantity": 1}]}`, 900, 400, 50},
	} {
		s.call("POST", "/orders/"+order+"/refunds", strconv.Itoa(i), step.refund).Want(200)
		for file, want := range map[string]map[string]int64{
			s.export(s.ExportOrders, Filters{}): {
				"subtotal": 1000, "discount": 100, "amount": 900, "points": 400, "due": 500, "earned": 50,
				"refunded_amount": step.refunded, "points_refunded": step.points, "unearned": step.unearned,
			},
			s.export(s.ExportRefunds, Filters{}): {"total": step.refunded, "points": step.points, "amount": step.refunded - step.points, "unearned": step.unearned},
			s.export(s.ExportSales, Filters{}):   {"total": 900, "points": 400, "refunded": step.refunded, "points_refunded": step.points},
		} {
			got := sums(t, file)
			for heading, sum := range want {
				if got[heading] != sum {
					t.Errorf("after %s, %s sums to %d, want %d:\n%s", step.refund, heading, got[heading], sum, file)
				}
			}
		}
	}
}

// sums adds up the numbers under each heading.
func sums(t *testing.T, file string) map[string]int64 {
	rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	tilltest.Must(t, err)
	sums := map[string]int64{}
	for _, row := range rows[1:] {
		for i, cell := range row {
			number, _ := strconv.ParseInt(cell, 10, 64)
			sums[rows[0][i]] += number
		}
	}
	return sums
}
