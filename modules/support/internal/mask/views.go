package mask

import (
	"bytes"
	"html"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// view is a text read in some other way, with the place in the original that each of its bytes came from.
type view struct {
	text    []byte
	origins []span
}

func newView(size int) view { return view{make([]byte, 0, size), make([]span, 0, size)} }

func (v *view) put(char byte, origin span) {
	v.text = append(v.text, char)
	v.origins = append(v.origins, origin)
}

// restore turns places in the view into places in the original.
func (v view) restore(found []span) []span {
	for i, at := range found {
		found[i] = span{v.origins[at.start].start, v.origins[at.end-1].end}
	}
	return found
}

// folded keeps only letters and digits, in lower case. Quoting, indenting, wrapping and spacing leave it the same.
func folded(text []byte) view {
	letters := newView(len(text))
	for at, char := range text {
		switch {
		case char >= 'A' && char <= 'Z':
			letters.put(char-'A'+'a', span{at, at + 1})
		case char >= utf8.RuneSelf || isAlphanumeric(char):
			letters.put(char, span{at, at + 1})
		}
	}
	return letters
}

// escape matches those of URLs, HTML, JSON and the languages that quote as C does.
var escape = regexp.MustCompile(`^(?:%[[:xdigit:]]{2}|&#?\w{2,8};|` +
	`\\(?:u[dD][89abAB][[:xdigit:]]{2}\\u[[:xdigit:]]{4}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|x[[:xdigit:]]{2}|` +
	`[0-3][0-7]{2}|[nrt[:punct:] ]))`)

func unescaped(text []byte) view {
	if !bytes.ContainsAny(text, `%&\`) {
		return view{text: text}
	}
	plain := newView(len(text))
	for at := 0; at < len(text); {
		var written []byte
		if strings.IndexByte(`%&\`, text[at]) >= 0 {
			const longest = len(`\ud83d\ude00`)
			written = escape.Find(text[at:min(at+longest, len(text))])
		}
		if written == nil {
			plain.put(text[at], span{at, at + 1})
			at++
			continue
		}
		for _, char := range []byte(meaningOf(string(written))) {
			plain.put(char, span{at, at + len(written)})
		}
		at += len(written)
	}
	return plain
}

func meaningOf(escape string) string {
	if escape[0] == '&' {
		return html.UnescapeString(escape)
	}
	if escape[0] == '%' {
		escape = `\x` + escape[1:]
	}
	if high, low, isPair := strings.Cut(escape[2:], `\u`); isPair {
		first, _ := strconv.ParseUint(high, 16, 16)
		second, _ := strconv.ParseUint(low, 16, 16)
		return string(utf16.DecodeRune(rune(first), rune(second)))
	}
	if meaning, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return meaning
	}
	return escape[1:]
}

// alphabet is an encoding that spreads bytes over characters of so many bits.
type alphabet struct {
	bits int
	// group is the number of characters after which a byte and a character start together again.
	group int
	// digits holds each character's value plus one.
	digits [256]byte
}

func newAlphabet(bits, group int, spellings ...string) *alphabet {
	made := &alphabet{bits: bits, group: group}
	for _, spelling := range spellings {
		for value, char := range []byte(spelling) {
			made.digits[char] = byte(value + 1)
		}
	}
	return made
}

const (
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	base64Shared = capitals + "abcdefghijklmnopqrstuvwxyz0123456789"
)

var alphabets = []*alphabet{
	newAlphabet(6, 4, base64Shared+"+/", base64Shared+"-_"),
	newAlphabet(5, 8, capitals+"234567"),
	newAlphabet(4, 2, "0123456789abcdef", "0123456789ABCDEF"),
}

// decodings reads the whole text as base64, base32 and hex, from each place at which an encoded value could start, and
// as a list of numbers. All other characters are passed over, so a value may be wrapped or spaced.
func decodings(text []byte) iter.Seq[view] {
	return func(yield func(view) bool) {
		for _, encoding := range alphabets {
			places := encoding.placesIn(text)
			for skipped := range encoding.group {
				if (len(places)-skipped)*encoding.bits >= prefix*8 && !yield(encoding.decode(text, places[skipped:])) {
					return
				}
			}
		}
		if listed := byteList(text); len(listed.text) >= prefix {
			yield(listed)
		}
	}
}

func (a *alphabet) placesIn(text []byte) (places []int) {
	for at, char := range text {
		if a.digits[char] != 0 && (a.bits != 4 || !bytes.HasPrefix(text[at:], []byte("0x"))) {
			places = append(places, at)
		}
	}
	return places
}

func (a *alphabet) decode(text []byte, places []int) view {
	decoded := newView(len(places) * a.bits / 8)
	held, count, start := uint(0), 0, 0
	for _, at := range places {
		if count == 0 {
			start = at
		}
		held = held<<a.bits | uint(a.digits[text[at]]-1)
		count += a.bits
		if count >= 8 {
			count -= 8
			decoded.put(byte(held>>count), span{start, at + 1})
			start = at
		}
	}
	return decoded
}

// byteList reads [104 105], which is how Go prints the data of a Secret.
func byteList(text []byte) (listed view) {
	for at := 0; at < len(text); at++ {
		start, number := at, 0
		for ; at < len(text) && text[at] >= '0' && text[at] <= '9'; at++ {
			number = min(number*10+int(text[at]-'0'), 256)
		}
		if at > start && number < 256 {
			listed.put(byte(number), span{start, at})
		}
	}
	return listed
}
