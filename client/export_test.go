package client

// MaxFlights is how many orders go alone before others wait for a batch.
const MaxFlights = maxFlights

// Waiting counts the shop's orders that wait for a flight.
func (s *ShopClient) Waiting() int {
	b := s.client.batcher
	b.mu.Lock()
	defer b.mu.Unlock()
	if l := b.lanes[s.id]; l != nil {
		return l.waiting.Len()
	}
	return 0
}
