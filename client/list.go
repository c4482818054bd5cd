package client

import (
	"context"
	"iter"
	"net/url"
	"strconv"
	"time"
)

const maxPageSize = 1000

// A Date is a business day, such as "2030-01-31". It is named for the local date it starts on.
type Date string

// DateOf returns the date of a time, in the time's own location.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

type page[T any] struct {
	Meta `json:"-"`
	Data []T    `json:"data"`
	Next string `json:"next"`
}

// filters are the parameters of a query. An empty one is not sent.
type filters map[string]string

func (f filters) query() url.Values {
	query := url.Values{}
	for name, value := range f {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

// paged yields the elements of a list, page by page as they are asked for, and ends after an error.
// A limit of 0 is none.
func paged[T any](ctx context.Context, c *Client, path string, by filters, limit int) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		query := by.query()
		for yielded := 0; limit <= 0 || yielded < limit; {
			size := maxPageSize
			if limit > 0 {
				size = min(size, limit-yielded)
			}
			query.Set("limit", strconv.Itoa(size))
			got, err := fetch[page[*T]](ctx, c, get(path, query))
			if err != nil {
				yield(nil, err)
				return
			}
			for _, element := range got.Data {
				if setMeta(element, got.Meta); !yield(element, nil) {
					return
				}
			}
			if got.Next == "" {
				return
			}
			yielded += len(got.Data)
			query.Set("cursor", got.Next)
		}
	}
}
