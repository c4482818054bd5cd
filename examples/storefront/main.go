// Storefront sells one item to a fair line, in a browser. It is an example to copy: see README.md.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"till/client"
)

// devKeyFile is where `make run` keeps its admin key.
const devKeyFile = ".till/admin-key"

func main() {
	listen := flag.String("listen", "127.0.0.1:8081", "address of the page")
	opensIn := flag.Duration("opens-in", 30*time.Second, "how long until the sale starts")
	stock := flag.Int64("stock", 30, "pairs on sale")
	crowd := flag.Int("crowd", 40, "pretend visitors, of whom a third walk away")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *listen, *opensIn, *stock, *crowd)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "storefront:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, listen string, opensIn time.Duration, stock int64, crowd int) error {
	if crowd < 0 || crowd > maxCrowd {
		return fmt.Errorf("-crowd must be from 0 to %d", maxCrowd)
	}
	admin, err := findTill(ctx)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -listen", err)
	}
	defer listener.Close()
	store, err := openStore(ctx, admin, time.Now().Add(opensIn), stock)
	if err != nil {
		return fmt.Errorf("open the shop: %w", err)
	}
	fmt.Printf("Open http://%s and join the line. The sale starts in %v, in the shop %s.\n", listener.Addr(), opensIn, store.page.Shop)
	for n := range crowd {
		go store.pretendToVisit(ctx, n)
	}

	server := &http.Server{Handler: store.routes(), ReadTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// findTill takes the address and the admin key from the environment, or else those of `make run`.
func findTill(ctx context.Context) (client.Config, error) {
	url := strings.TrimRight(cmp.Or(os.Getenv("TILL_URL"), "http://127.0.0.1:8080"), "/")
	config := client.Config{URLs: []string{url}, Key: os.Getenv("TILL_ADMIN_KEY")}
	if config.Key == "" {
		key, err := os.ReadFile(devKeyFile)
		if err != nil {
			return config, fmt.Errorf("start `make run` first, or set TILL_ADMIN_KEY: %w", err)
		}
		config.Key = string(key)
	}
	till, err := client.New(config)
	if err != nil {
		return config, err
	}
	if err := till.WithoutRetries().Ping(ctx); err != nil {
		return config, fmt.Errorf("start `make run` first, or set TILL_URL: %w", err)
	}
	return config, nil
}
