package params

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// String spells any value as text: booleans as Python does, numbers digit for digit, and lists and mappings as JSON.
func String(value any) string {
	switch typed := value.(type) {
	case string:
		return typed
	case bool:
		if typed {
			return "True"
		}
		return "False"
	case []any, map[string]any:
		if text, err := json.Marshal(typed); err == nil {
			return string(text)
		}
	}
	return fmt.Sprint(value)
}

// Bool reads any of Ansible's spellings of a boolean.
func Bool(value any) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(String(value))) {
	case "true", "t", "yes", "y", "on", "1", "1.0":
		return true, nil
	case "false", "f", "no", "n", "off", "0", "0.0":
		return false, nil
	}
	return false, fmt.Errorf("%s is not a boolean; write true or false", describe(value))
}

// Int reads a whole number, also as text or with a zero fraction.
func Int(value any) (int, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(String(value)), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > 1<<53 {
		return 0, fmt.Errorf("%s is not a whole number", describe(value))
	}
	return int(number), nil
}

// Duration reads a number of seconds, or a duration such as 1h30m. Days are written as 30d.
func Duration(value any) (time.Duration, error) {
	text := strings.TrimSpace(String(value))
	duration, err := time.ParseDuration(text)
	if err != nil {
		count, inDays := strings.CutSuffix(text, "d")
		seconds, numberErr := strconv.ParseFloat(count, 64)
		if inDays {
			seconds *= 24 * 60 * 60
		}
		if numberErr != nil || math.IsNaN(seconds) || math.Abs(seconds) > math.MaxInt64/2e9 {
			return 0, fmt.Errorf("%s is not a duration; write seconds (300), "+
				"or a number with a unit (90s, 15m, 2h, 30d)", describe(value))
		}
		duration = time.Duration(seconds * float64(time.Second))
	}
	if duration < 0 {
		return 0, fmt.Errorf("%s is negative", describe(value))
	}
	return duration, nil
}

// List reads a list, a lone number, or text that it splits on commas without trimming, as Ansible does.
func List(value any) ([]any, error) {
	switch typed := value.(type) {
	case []any:
		return typed, nil
	case json.Number:
		return []any{typed}, nil
	case string:
		var items []any
		for item := range strings.SplitSeq(typed, ",") {
			items = append(items, item)
		}
		return items, nil
	}
	return nil, fmt.Errorf("%s is not a list", describe(value))
}

// Dict reads a mapping, or one written as JSON, as a Python literal or as key=value pairs.
// Its errors never quote the text, which may hold secrets.
func Dict(value any) (map[string]any, error) {
	if entries, ok := value.(map[string]any); ok {
		return entries, nil
	}
	text, ok := value.(string)
	if !ok {
		return nil, fmt.Errorf("%s is not a mapping", describe(value))
	}
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		return parsePairs(text)
	}
	if entries, err := Object([]byte(text)); err == nil {
		return entries, nil
	}
	if entries, err := Object([]byte(pythonToJSON(text))); err == nil {
		return entries, nil
	}
	return nil, errors.New("the text starts like a mapping but is neither JSON nor a Python literal; " +
		"write it as a YAML mapping")
}

func describe(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	}
	return strconv.Quote(String(value))
}
