package family

import (
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var compiledSchemas sync.Map // by their text

// CompileSchema compiles a JSON Schema, of draft 7 unless it names another, once for the process.
func CompileSchema(text string) (*jsonschema.Schema, error) {
	once := sync.OnceValues(func() (*jsonschema.Schema, error) { return compileSchema(text) })
	entry, _ := compiledSchemas.LoadOrStore(text, once)
	compile, _ := entry.(func() (*jsonschema.Schema, error))
	return compile()
}

func compileSchema(text string) (*jsonschema.Schema, error) {
	const location = "urn:serviceradar:config-schema"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // with no scheme, a $ref reaches neither a file nor the network
	// If either of the next two steps fails, so does Compile.
	document, _ := jsonschema.UnmarshalJSON(strings.NewReader(text))
	_ = compiler.AddResource(location, document)
	return compiler.Compile(location)
}
