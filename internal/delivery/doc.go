// Package delivery has no code of its own. Its packages carry committed events to other systems,
// and the tests here run them against whole servers.
package delivery
