package graph

import "strings"

// textSet is a list of values as text. A search evaluates a graph once for each value of a list, so none may scan it.
type textSet struct {
	exact, folded map[string]bool
}

func foldCase(text string) string { return strings.ToLower(strings.ToUpper(text)) }

func newTextSet(list []value) textSet {
	set := textSet{exact: make(map[string]bool, len(list)), folded: make(map[string]bool, len(list))}
	for _, element := range list {
		text := textOf(element)
		set.exact[text] = true
		set.folded[foldCase(text)] = true
	}
	return set
}

// textSet returns the set of a list that the check holds, and makes it on first use.
func (all *assumptions) textSet(list []value) textSet {
	if len(list) == 0 {
		return newTextSet(list)
	}
	set, isKnown := all.sets[&list[0]]
	if !isKnown {
		set = newTextSet(list)
		all.sets[&list[0]] = set
	}
	return set
}
