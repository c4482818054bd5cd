package shop

// checkAllowance refuses lines that would take a customer past a limit.
func (v *View) checkAllowance(customer string, lines []Line) Verdict {
	wanted := map[string]int64{}
	for _, line := range lines {
		if line.Taken.Group != "" {
			wanted[line.Taken.Group] += line.Quantity
		}
	}
	for _, line := range lines {
		group := line.Taken.Group
		if group == "" {
			continue
		}
		has := v.State.Counters[AllowanceOf(customer, group)]
		if has+wanted[group] > *v.State.Definitions[line.SKU].LimitPerCustomer {
			return refuse(LimitReached, line.SKU)
		}
	}
	return Verdict{}
}

// checkStock refuses lines whose units are not there, or are owed to those who wait.
func (v *View) checkStock(lines []Line, holding bool) Verdict {
	var verdict Verdict
	for _, line := range lines {
		item := Item{Definition: v.State.Definitions[line.SKU], Stock: v.State.Stock[line.SKU]}
		if !item.hasFree(line.Quantity) {
			return refuse(SoldOut, line.SKU)
		}
		mustWait := item.owesATurn(v.now()) || holding && !item.mayHold(line.Quantity)
		if mustWait && verdict.Refusal == nil {
			verdict = refuse(MustWait, line.SKU)
		}
	}
	return verdict
}
