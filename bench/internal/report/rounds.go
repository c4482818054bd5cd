package report

// Each returns a figure of each round.
func Each[T any](rounds []T, of func(T) float64) (values []float64) {
	for _, round := range rounds {
		values = append(values, of(round))
	}
	return values
}

// Divide returns scale × of / to, round by round. It leaves out a round too short to measure to.
func Divide(of, to []float64, scale float64) (quotients []float64) {
	for round := range min(len(of), len(to)) {
		if to[round] != 0 {
			quotients = append(quotients, scale*of[round]/to[round])
		}
	}
	return quotients
}
