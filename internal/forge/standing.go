package forge

import (
	"context"
	"slices"
)

// Standing returns the reviews that count, oldest first: the last one of each person who may write
// to the repository and is not the author, unless it was dismissed. An approval also needs a known commit.
func Standing(ctx context.Context, host Host, pull Pull) ([]Review, error) {
	reviews, err := host.Reviews(ctx, pull)
	if err != nil {
		return nil, err
	}
	var standing []Review
	for i, review := range reviews {
		superseded := slices.ContainsFunc(reviews[i+1:], func(later Review) bool { return later.By.ID == review.By.ID })
		if superseded || review.Dismissed || review.By.ID == pull.Author.ID || review.Approves && review.Saw == "" {
			continue
		}
		mayWrite, err := host.MayWrite(ctx, review)
		if err != nil {
			return nil, err
		}
		if mayWrite {
			standing = append(standing, review)
		}
	}
	return standing, nil
}
