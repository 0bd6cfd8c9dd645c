package local

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
)

// chatTemplate is ChatML, with the tools before the messages.
const chatTemplate = `{% if tools %}<|im_start|>tools
{{ tools | tojson }}<|im_end|>
{% endif %}{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`

// The kinds of token, and of value, as GGUF numbers them.
const (
	ordinary, control = int32(1), int32(3)

	kindUint32, kindInt32, kindFloat32, kindString, kindArray = uint32(4), uint32(5), uint32(6), uint32(8), uint32(9)
)

// width is the length of a token's vector. The least work is wanted, and a row must fill GGUF's alignment.
const width, alignment = 8, 32

// filler is the one token that the model is made to write.
const filler = 0

// vocabulary has every byte, and every two or three small letters, alone and after a space.
// That counts about three characters a token, as real models do in code.
func vocabulary() (tokens []string, kinds []int32) {
	tokens = []string{" etcetera", "<|im_start|>", "<|im_end|>"}
	for b := range 256 {
		tokens = append(tokens, fmt.Sprintf(`\x%02x`, b))
	}
	const letters = "abcdefghijklmnopqrstuvwxyz"
	for _, first := range letters {
		for _, second := range letters {
			pair := string(first) + string(second)
			tokens = append(tokens, pair, " "+pair)
			for _, third := range letters {
				tokens = append(tokens, pair+string(third), " "+pair+string(third))
			}
		}
	}
	kinds = slices.Repeat([]int32{ordinary}, len(tokens))
	kinds[1], kinds[2] = control, control
	return tokens, kinds
}

// modelFile is a llama of one layer, whose weights are all zero, in the format GGUF.
func modelFile() []byte {
	tokens, kinds := vocabulary()
	settings := []struct {
		key   string
		value any
	}{
		{"general.architecture", "llama"},
		{"llama.block_count", uint32(1)},
		{"llama.context_length", uint32(1 << 17)},
		{"llama.embedding_length", uint32(width)},
		{"llama.feed_forward_length", uint32(width)},
		{"llama.attention.head_count", uint32(1)},
		{"llama.attention.layer_norm_rms_epsilon", float32(1e-5)},
		{"tokenizer.ggml.model", "rwkv"}, // It takes the longest match, and so needs no rules for merging.
		{"tokenizer.ggml.tokens", tokens},
		{"tokenizer.ggml.token_type", kinds},
		{"tokenizer.ggml.bos_token_id", uint32(1)},
		{"tokenizer.ggml.eos_token_id", uint32(2)},
		{"tokenizer.chat_template", chatTemplate},
	}
	type tensor struct {
		name string
		rows int
	}
	tensors := []tensor{{"token_embd", len(tokens)}, {"output_norm", 1}, {"blk.0.attn_norm", 1}, {"blk.0.ffn_norm", 1}}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		tensors = append(tensors, tensor{"blk.0." + name, width})
	}

	const version, dimensions, float32s = uint32(3), uint32(2), uint32(0)
	var file gguf
	file.put([]byte("GGUF"), version, uint64(len(tensors)), uint64(len(settings)))
	for _, s := range settings {
		file.put(s.key)
		file.putTyped(s.value)
	}
	weights := 0
	for _, t := range tensors {
		file.put(t.name+".weight", dimensions, uint64(width), uint64(t.rows), float32s, uint64(weights))
		weights += 4 * width * t.rows
	}
	file.put(make([]byte, (alignment-file.Len()%alignment)%alignment+weights))
	return file.Bytes()
}

type gguf struct{ bytes.Buffer }

func (g *gguf) put(values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			g.put(uint64(len(text)), []byte(text))
		} else if err := binary.Write(g, binary.LittleEndian, value); err != nil {
			panic(err) // A buffer takes any value of a fixed size.
		}
	}
}

func (g *gguf) putTyped(value any) {
	switch v := value.(type) {
	case uint32:
		g.put(kindUint32, v)
	case float32:
		g.put(kindFloat32, v)
	case string:
		g.put(kindString, v)
	case []int32:
		g.put(kindArray, kindInt32, uint64(len(v)), v)
	case []string:
		g.put(kindArray, kindString, uint64(len(v)))
		for _, text := range v {
			g.put(text)
		}
	}
}
