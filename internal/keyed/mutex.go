// Package keyed has a mutex for each key.
package keyed

import "sync"

// Mutex keeps callers with the same key apart. The zero value is ready for use.
type Mutex struct{ byKey sync.Map }

// Lock waits for the key, and returns the function that releases it. An empty key locks nothing.
func (m *Mutex) Lock(key string) (unlock func()) {
	if key == "" {
		return func() {}
	}
	entry, _ := m.byKey.LoadOrStore(key, &sync.Mutex{})
	mutex, _ := entry.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}
