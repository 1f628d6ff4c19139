package gitstate

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ErrBadDate is for a date that git could only guess at.
var ErrBadDate = errors.New("it is no date")

// Period reads a date as git log --since does, and returns its start and the moment after its end.
// It differs in two ways: a year, month, day or minute is all of it, in local time, where git fills
// in the rest from the clock; and what git would pass over is refused. Git does the reading,
// since a library would read other forms than it does.
func (r *Repo) Period(date string) (start, end time.Time, err error) {
	date = strings.TrimSpace(date)
	switch now := time.Now(); strings.ToLower(date) {
	case "now":
		return now, now, nil
	case "today":
		date = now.Format(time.DateOnly)
	}
	if start, end, found := calendarPeriod(date); found {
		return start, end, nil
	}
	step, valid := clockStep(date)
	if !valid || !readableDate(date) {
		return start, end, ErrBadDate
	}
	// Unlike --since, this says when nothing in the text was understood.
	out, err := r.run(call{config: []string{"pf.date=" + date}, args: []string{"config", "--type=expiry-date", "pf.date"}})
	if _, refused := errors.AsType[*CommandError](err); err != nil && !refused {
		return start, end, err
	}
	seconds, err := strconv.ParseInt(strings.TrimSpace(out), 10, 40)
	if err != nil {
		return start, end, ErrBadDate
	}
	if start = time.Unix(seconds, 0); namesDay(date) {
		start, end, _ = calendarPeriod(start.Format(time.DateOnly))
		return start, end, nil
	}
	return start, start.Add(step), nil
}

func calendarPeriod(date string) (start, end time.Time, found bool) {
	for _, form := range []struct {
		layout              string
		years, months, days int
	}{
		{time.DateOnly, 0, 0, 1}, {"20060102", 0, 0, 1}, {"2006-01", 0, 1, 0}, {"Jan 2006", 0, 1, 0}, {"January 2006", 0, 1, 0}, {"2006", 1, 0, 0},
	} {
		if start, err := time.ParseInLocation(form.layout, date, time.Local); err == nil {
			return start, start.AddDate(form.years, form.months, form.days), true
		}
	}
	return start, end, false
}

// clockStep returns how exact a date's time of day is, and whether a clock can show it.
func clockStep(date string) (step time.Duration, valid bool) {
	before, after, found := strings.Cut(date, ":")
	if !found {
		return time.Second, true
	}
	hour := before[len(strings.TrimRightFunc(before, unicode.IsDigit)):]
	rest := strings.TrimLeftFunc(after, unicode.IsDigit)
	_, err := time.Parse("15:04", hour+":"+strings.TrimSuffix(after, rest))
	if strings.HasPrefix(rest, ":") {
		return time.Second, err == nil
	}
	return time.Minute, err == nil
}

// namesDay reports whether a date is a day with no time, as "1 March", "2026/3/1" and "last monday" are.
func namesDay(date string) bool {
	return !strings.ContainsAny(date, ":+@") && !isNumber(date) && !slices.ContainsFunc(dateWords(date), func(word string) bool {
		return !isCalendarName(word) && !slices.Contains([]string{"last", "yesterday", "st", "nd", "rd", "th"}, word)
	})
}

func isNumber(date string) bool { return strings.TrimFunc(date, unicode.IsDigit) == "" }

func dateWords(date string) []string {
	return strings.FieldsFunc(strings.ToLower(date), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isCalendarName(word string) bool {
	names := strings.Fields("january february march april may june july august september october november december " +
		"mondays tuesdays wednesdays thursdays fridays saturdays sundays")
	return len(word) >= 3 && slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, word) })
}

func readableDate(date string) bool {
	if day := date[:min(len(date), len(time.DateOnly))]; strings.Count(day, "-") == 2 && strings.Index(day, "-") == len("2006") {
		day, _, _ = strings.Cut(strings.ReplaceAll(day, "T", " "), " ")
		if _, err := time.Parse("2006-1-2", day); err != nil {
			return false
		}
	}
	exact := strings.Fields("ago last at yesterday noon midnight tea am pm t z st nd rd th one two three four five six seven eight nine ten " +
		"utc gmt wet bst cet cest eet eest est edt cst cdt mst mdt pst pdt hst jst nzst nzdt")
	units := strings.Fields("second minute hour day week month year")
	for _, word := range dateWords(date) {
		if !slices.Contains(exact, word) && !slices.Contains(units, strings.TrimSuffix(word, "s")) && !isCalendarName(word) {
			return false
		}
	}
	// Git takes a long number for seconds since 1970, and guesses at a short one.
	const shortestTimestamp = 9
	return (!isNumber(date) || len(date) >= shortestTimestamp) && !strings.ContainsFunc(date, unicode.IsControl)
}
