// Copyright 2026 The arrowwire Authors
// SPDX-License-Identifier: Apache-2.0

package structs

import (
	"context"
	"database/sql"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/arrowwire/arrowwire/internal/testkit/fixture"
)

func TestTheManualShowsThisRecipe(t *testing.T) {
	page, err := os.ReadFile("../../../docs/structs.md")
	fixture.Must(t, err)
	recipe, err := os.ReadFile("recipe.go")
	fixture.Must(t, err)
	_, section, _ := strings.Cut(string(page), "## Over HTTP")
	blocks := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllStringSubmatch(section, -1)
	if len(blocks) != 2 {
		t.Fatalf("the section has %d blocks of code", len(blocks))
	}
	for i, block := range blocks {
		if !strings.Contains(string(recipe), block[1]) {
			t.Errorf("block %d differs from recipe.go", i)
		}
	}
}

var queries = map[string]string{
	"table": `SELECT *, id + 1 AS next FROM things`,
	"empty": `SELECT id FROM things WHERE id < 0`,
	// The first batch has gone out when the last row overflows.
	"late": `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70000)
		SELECT CASE WHEN i < 70000 THEN i ELSE abs(-9223372036854775807 - i / 70000) END AS i FROM n`,
	"misfit": `SELECT 1 AS n UNION ALL SELECT 'two'`,
	"wrong":  `SELECT nothing FROM nowhere`,
}

// testdata/client.py has the other half of this test.
func TestPyarrowPolarsAndDuckDBAreItsClients(t *testing.T) {
	python := fixture.Python(t)
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "db"))
	fixture.Must(t, err)
	defer func() { fixture.Must(t, db.Close()) }()
	_, err = db.Exec(`CREATE TABLE things (id INTEGER, name TEXT, weight REAL, sold BOOLEAN, day DATE, at TIMESTAMP, raw BLOB, price DECIMAL);
		INSERT INTO things VALUES (1, 'Ø', 0.5, 1, '2026-03-04', '2026-03-04 18:30:00+09:00', x'01', 19.99), (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL)`)
	fixture.Must(t, err)

	stored := make(chan []Item, 100)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{query}", func(w http.ResponseWriter, r *http.Request) { download(w, r, db, queries[r.PathValue("query")]) })
	// This stands for a proxy that ends every reply cleanly, so that only its bytes can tell.
	routes.HandleFunc("GET /buffered/{query}", func(w http.ResponseWriter, r *http.Request) {
		defer func() { _ = recover() }()
		download(w, r, db, queries[r.PathValue("query")])
	})
	routes.HandleFunc("POST /", func(w http.ResponseWriter, r *http.Request) {
		upload(w, r, func(_ context.Context, items []Item) error {
			stored <- items
			return nil
		})
	})
	server := httptest.NewServer(routes)
	defer server.Close()
	if out, err := exec.Command(python, "testdata/client.py", server.URL).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	const soundUploads = 5
	if len(stored) != soundUploads {
		t.Fatalf("%d uploads were stored, want %d", len(stored), soundUploads)
	}
	for range soundUploads {
		wantEqual(t, <-stored, []Item{{SKU: "a", Count: 1}, {SKU: "more than twelve bytes", Count: 2}})
	}
}
