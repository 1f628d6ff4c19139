package forge

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const maxPages = 200

// list reads a whole list, or fails: a part of one could lack the review that matters.
func list[T whole](ctx context.Context, c *client, path string, filter url.Values) ([]T, error) {
	return listUntil(ctx, c, path, filter, func([]T) bool { return false })
}

func listUntil[T whole](ctx context.Context, c *client, path string, filter url.Values, enough func([]T) bool) ([]T, error) {
	query := url.Values{"per_page": {"100"}}
	if c.address.Kind == Gitea {
		query = url.Values{"limit": {"50"}, "page": {"1"}}
	}
	maps.Copy(query, filter)
	var all []T
	fullest := 1
	for page := 1; page <= maxPages; page++ {
		got, err := c.do(ctx, http.MethodGet, c.address.api()+path+"?"+query.Encode(), nil)
		if err != nil {
			return nil, err
		}
		var items []T
		if json.Unmarshal(got.body, &items) != nil || items == nil || slices.ContainsFunc(items, func(item T) bool { return !item.isWhole() }) {
			break
		}
		all, fullest = append(all, items...), max(fullest, len(items))
		// Some of Gitea's lists have only a total, which counts items that the token is not shown.
		total, _ := strconv.Atoi(got.header.Get("X-Total-Count"))
		switch next := nextLink(got.header); {
		case enough(all):
			return all, nil
		case next != nil:
			maps.Copy(query, next)
		case got.header.Get("X-Next-Page") != "" || page*fullest < total:
			query.Set("page", strconv.Itoa(page+1))
		default:
			return all, nil
		}
	}
	return nil, c.garbled(path)
}

// nextLink returns only the query of the link to the next page, so that no link can lead the token elsewhere.
func nextLink(header http.Header) url.Values {
	for link := range strings.SplitSeq(strings.Join(header.Values("Link"), ","), "<") {
		if target, about, _ := strings.Cut(link, ">"); strings.Contains(strings.ReplaceAll(about, `"`, ""), "rel=next") {
			_, query, _ := strings.Cut(target, "?")
			values, _ := url.ParseQuery(query)
			return values
		}
	}
	return nil
}
