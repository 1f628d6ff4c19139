package mutation

import (
	"context"
	"errors"
)

// Run tries the mutants of a change.
func Run(context.Context, Job) (Outcome, error) { return Outcome{}, errors.ErrUnsupported }
