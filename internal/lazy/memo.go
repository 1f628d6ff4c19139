package lazy

import "sync"

// Memo keeps answers that one command asks for again and again. It keeps no failure.
type Memo[K comparable, V any] struct{ known sync.Map }

// Get asks only for a key that has no answer yet.
func (m *Memo[K, V]) Get(key K, ask func() (V, error)) (V, error) {
	if value, found := m.known.Load(key); found {
		return value.(V), nil
	}
	value, err := ask()
	if err == nil {
		m.known.Store(key, value)
	}
	return value, err
}
