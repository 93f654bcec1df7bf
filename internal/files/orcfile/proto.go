package orcfile

import (
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the protobuf fields in use, by message.
const (
	scriptFooterLength, scriptCodec, scriptBlockSize, scriptVersion = 1, 2, 3, 4
	scriptMetadataLength, scriptWriterVersion, scriptMagic          = 5, 6, 8000

	footerHeaderLength, footerContentLength, footerStripes, footerTypes = 1, 2, 3, 4
	footerRows, footerStatistics, footerIndexStride, footerWriter       = 6, 7, 8, 9
	footerEncryption, footerCalendar, footerSoftware                    = 10, 11, 12

	stripeOffset, stripeIndexLength, stripeDataLength, stripeFooterLength, stripeRows = 1, 2, 3, 4, 5

	typeKind, typeChildren, typeNames, typeMaxLength, typePrecision, typeScale, typeAttributes = 1, 2, 3, 4, 5, 6, 7

	attributeKey, attributeValue = 1, 2

	tailStreams, tailEncodings, tailZone   = 1, 2, 3 // of a stripe's footer
	streamKind, streamColumn, streamLength = 1, 2, 3
	encodingKind, encodingDictionarySize   = 1, 2

	metadataStripes, stripeColumns = 1, 1

	statsValues, statsInts, statsFloats, statsStrings, statsBools = 1, 2, 3, 4, 5
	statsDecimals, statsDates, statsTimes, statsHasNull           = 6, 7, 9, 10

	boundLeast, boundMost, boundLeastUTC, boundMostUTC, boolCounts = 1, 2, 3, 4, 1
	floatSum, lowerBound, upperBound                               = 3, 4, 5
)

// The values of a footer's calendar, and the writer that is Java's library.
const (
	julianCalendar, prolepticCalendar = 1, 2
	javaWriter                        = 0
)

// The kinds of streams that hold values.
const (
	presentStream, dataStream, lengthStream, dictionaryStream, secondaryStream = 0, 1, 2, 3, 5
	streamKinds                                                                = 6
)

// The bits of an encoding's kind.
const dictionaryEncoding, secondVersion = 1, 2

// A message is a protobuf message, cut into fields. ORC has a handful, which are
// read once for each stripe.
type message []field

type field struct {
	number protowire.Number
	value  uint64
	bytes  []byte // nil for a number
}

var errProtobuf = errors.New("its protobuf is malformed")

func parseMessage(data []byte) (message, error) {
	var m message
	for len(data) > 0 {
		number, kind, n := protowire.ConsumeTag(data)
		if n < 0 {
			return nil, errProtobuf
		}
		f := field{number: number}
		data = data[n:]
		switch kind {
		case protowire.VarintType:
			f.value, n = protowire.ConsumeVarint(data)
		case protowire.Fixed64Type:
			f.value, n = protowire.ConsumeFixed64(data)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(data)
		default:
			n = protowire.ConsumeFieldValue(number, kind, data)
		}
		if n < 0 || len(m) > maxFields {
			return nil, errProtobuf
		}
		m, data = append(m, f), data[n:]
	}
	return m, nil
}

const maxFields = 1 << 21

func (m message) find(number protowire.Number) (field, bool) {
	for _, f := range m {
		if f.number == number {
			return f, true
		}
	}
	return field{}, false
}

func (m message) has(number protowire.Number) bool {
	_, ok := m.find(number)
	return ok
}

// size returns a field that counts something, small enough that a few can be added.
func (m message) size(number protowire.Number) int64 {
	f, _ := m.find(number)
	return int64(min(f.value, math.MaxInt64>>4))
}

func (m message) text(number protowire.Number) string {
	f, _ := m.find(number)
	return string(f.bytes)
}

// all returns the bytes of each repetition of a field.
func (m message) all(number protowire.Number) [][]byte {
	var all [][]byte
	for _, f := range m {
		if f.number == number {
			all = append(all, f.bytes)
		}
	}
	return all
}

// numbers returns a repeated number, packed or not.
func (m message) numbers(number protowire.Number) []uint64 {
	var all []uint64
	for _, f := range m {
		if f.number == number && f.bytes == nil {
			all = append(all, f.value)
		}
		for packed := f.bytes; f.number == number && len(packed) > 0; {
			value, n := protowire.ConsumeVarint(packed)
			if n < 0 {
				break
			}
			all, packed = append(all, value), packed[n:]
		}
	}
	return all
}

// A builder makes a message.
type builder []byte

func (b builder) number(number protowire.Number, value int64) builder {
	return protowire.AppendVarint(protowire.AppendTag(b, number, protowire.VarintType), uint64(value))
}

func (b builder) signed(number protowire.Number, value int64) builder {
	return b.number(number, int64(protowire.EncodeZigZag(value)))
}

func (b builder) float(number protowire.Number, value float64) builder {
	return protowire.AppendFixed64(protowire.AppendTag(b, number, protowire.Fixed64Type), math.Float64bits(value))
}

func (b builder) bytes(number protowire.Number, value []byte) builder {
	return protowire.AppendBytes(protowire.AppendTag(b, number, protowire.BytesType), value)
}
