package service_test

import (
	"fmt"
	"net/http"
	"testing"

	"till/internal/service/tilltest"
)

func TestATicketSeesAChangeToAFinishedOrder(t *testing.T) {
	t.Parallel()
	server := tilltest.NewStores(t).Serve(t)
	stall := server.OpenStall(t, `{"durability": "async"}`)
	const join = `{"customer": "ana", "payment": "external", "hold_seconds": 60, "wait_seconds": 60, "lines": [{"sku": "shoe", "quantity": 1}]}`

	for i := range 10 { // The poll races with the relay.
		order := stall.Call("POST", "/orders", fmt.Sprint("join-", i), join).Want(http.StatusCreated)
		stall.Call("POST", "/orders/"+order.Text("id")+"/confirm", "", `{}`).Want(http.StatusOK)
		stall.Call("POST", "/orders/"+order.Text("id")+"/cancel", "", `{"if_status": "confirmed"}`).Want(http.StatusOK)
		server.Call(t, tilltest.Request{Method: "GET", Path: "/v1/tickets/" + order.Text("ticket")}).Want(http.StatusOK, `{"status": "refunded"}`)
	}
}
