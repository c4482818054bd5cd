package report

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	eraseLine   = "\r\x1b[K"
	logInterval = 2 * time.Second
)

// Progress keeps one line up to date on a terminal, and writes a sparse log anywhere else.
type Progress struct {
	out      io.Writer
	terminal bool
	lastLine time.Time
}

// NewProgress returns one that writes to out.
func NewProgress(out io.Writer) *Progress {
	file, isFile := out.(*os.File)
	return &Progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd())), lastLine: time.Now()}
}

// Update shows what is going on now.
func (p *Progress) Update(format string, args ...any) {
	if p.terminal {
		fmt.Fprintf(p.out, eraseLine+format, args...)
	} else if time.Since(p.lastLine) >= logInterval {
		p.Done(format, args...)
	}
}

// Done writes a line that stays.
func (p *Progress) Done(format string, args ...any) {
	p.Clear()
	fmt.Fprintf(p.out, format+"\n", args...)
	p.lastLine = time.Now()
}

// Clear takes away the line that is kept up to date.
func (p *Progress) Clear() {
	if p.terminal {
		fmt.Fprint(p.out, eraseLine)
	}
}
