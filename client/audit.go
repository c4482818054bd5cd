package client

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
)

// An Audit is what a check of both stores against the shop's events found.
type Audit struct {
	Seq         int64    `json:"seq"`          // The event up to which the ledger was checked.
	RedisValues *int     `json:"redis_values"` // How many were compared. Nil if Redis was not deciding.
	Differences []string `json:"differences"`
	More        bool     `json:"more"` // There were too many differences to list.
}

// AuditProgress is how far an audit has come.
type AuditProgress struct {
	Step    string `json:"step"`    // events, ledger or redis.
	Checked int64  `json:"checked"` // In this step, so far.
	Total   int64  `json:"total"`   // Zero unless the step is events.
}

// Audit checks both stores against the shop's events, while it goes on selling.
func (s *ShopClient) Audit(ctx context.Context) (*Audit, error) {
	return fetch[Audit](ctx, s.client, s.auditCall())
}

// AuditWithProgress is [ShopClient.Audit], and calls progress about once a second. The steps begin
// again if the audit has to.
func (s *ShopClient) AuditWithProgress(ctx context.Context, progress func(AuditProgress)) (*Audit, error) {
	plan := s.auditCall()
	plan.accept = "application/x-ndjson"
	var found *Audit
	err := s.client.run(ctx, plan, streamReader(func(answer io.Reader) (err error) {
		found, err = readAudit(answer, progress)
		return err
	}))
	return found, err
}

func (s *ShopClient) auditCall() call {
	return call{Request: Request{Method: http.MethodPost, Path: s.path("audit")}, effect: harmless, slow: true}
}

func readAudit(answer io.Reader, progress func(AuditProgress)) (*Audit, error) {
	for lines := json.NewDecoder(io.LimitReader(answer, maxAnswerBytes)); ; {
		var line struct {
			AuditProgress
			Audit            // A server that knows no progress sends this alone.
			Found   *Audit   `json:"audit"`
			Problem *Problem `json:"problem"`
		}
		switch err := lines.Decode(&line); {
		case err != nil:
			return nil, fmt.Errorf("lost the server during the audit: %w", err)
		case line.Problem != nil:
			return nil, line.Problem
		case line.Found != nil:
			return line.Found, nil
		case line.Differences != nil:
			return &line.Audit, nil
		case progress != nil:
			progress(line.AuditProgress)
		}
	}
}
