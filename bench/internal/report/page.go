package report

import (
	"embed"
	"html/template"
	"io"
)

var (
	//go:embed *.tmpl
	templateFiles embed.FS
	templates     = template.Must(template.ParseFS(templateFiles, "*.tmpl"))
)

type page struct {
	*Report
	Verdict  string
	Notices  []string
	Bars     barChart
	Tables   []table
	Sections []section
}

type section struct {
	Heading, Summary string
	Charts           []lineChart
}

// WriteHTML writes the report as one page that loads nothing and runs no script.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{Report: r, Verdict: r.verdict(), Notices: r.notices(), Bars: r.barChart(), Tables: r.tables()}
	for _, c := range r.Contenders {
		p.addSection(c.Name+": "+c.Summary, c.Typical)
	}
	if len(r.Contenders) == 0 {
		for _, run := range r.Runs {
			p.addSection(run.Name, run)
		}
	}
	return templates.ExecuteTemplate(w, "page", p)
}

// WriteChart writes the comparison as an SVG image.
func (r *Report) WriteChart(w io.Writer) error {
	return templates.ExecuteTemplate(w, "bars", r.barChart())
}

func (p *page) addSection(heading string, run *Run) {
	s := section{Heading: heading, Summary: run.summary()}
	if len(run.Timeline) > 1 {
		s.Charts = run.lineCharts()
	}
	p.Sections = append(p.Sections, s)
}
