// SPDX-License-Identifier: GPL-2.0 OR MIT
/* JavaScript's tokens.  Those of constructs that are left out are here too, to be named. */
#include <ctype.h>

#include "parser.h"
#include "unicode.h"

/* A symbol comes before those that it starts with. */
static const char *const symbols[] = {
	">>>", "...", "===", "!==", "**=", "&&=", "||=", "?\?=", "=>", "==", "!=", "<=", ">=",
	"&&", "||", "??", "?.", "**", "++", "--", "<<", ">>", "+=", "-=", "*=", "/=", "%=",
};

static const char single_symbols[] = "(){}[],;:.?!=<>+-*/%&|^~`";

void kshape_refuse_token(struct parser *parser, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (!parser->error)
		kshape_flaw_set(parser->flaw, parser->token.line, parser->token.column, format,
				arguments);
	va_end(arguments);
	parser_fail(parser, -EINVAL);
}

/* Move the token's start forward, keeping count of lines and columns. */
static void move_to(struct token *token, const char *to)
{
	for (; token->start < to; token->start++) {
		if (*token->start == '\n' || (*token->start == '\r' && token->start[1] != '\n')) {
			token->line++;
			token->column = 1;
			token->starts_line = true;
		} else if ((*token->start & 0xc0) != 0x80) {
			token->column++;
		}
	}
}

static bool is_space(uint32_t character)
{
	return character == ' ' || (character >= '\t' && character <= '\r') || character == 0xa0 ||
	       (character >= 0x2000 && character <= 0x200a) || character == 0x202f ||
	       character == 0x3000 || character == 0xfeff;
}

/* Beyond ASCII, all but controls and the block of curly quotes, dashes and invisible marks. */
static bool is_in_word(uint32_t character)
{
	if (character < 0x80)
		return isalnum((int)character) || character == '_' || character == '$';
	return !is_control(character) && !is_space(character) &&
	       (character < 0x2000 || character > 0x206f);
}

static const char *skip_while(const char *next, const char *end, bool (*wanted)(uint32_t))
{
	while (next < end) {
		uint32_t character;
		size_t length = kshape_utf8_decode(next, end, &character);

		if (!length || !wanted(character))
			break;
		next += length;
	}
	return next;
}

/* Return: The end of the comment that starts the token, or NULL if none does. */
static const char *skip_comment(struct parser *parser)
{
	const struct token *token = &parser->token;
	const char *next = token->start;

	if (!strncmp(next, "//", 2) ||
	    (!strncmp(next, "#!", 2) && token->line == 1 && token->column == 1)) {
		while (next < parser->end && *next != '\n' && *next != '\r')
			next++;
		return next;
	}
	if (strncmp(next, "/*", 2) != 0)
		return NULL;
	next = memmem(next + 2, parser->end - next - 2, "*/", 2);
	if (next)
		return next + 2;
	if (parser->flags & KSHAPE_PARSE_PROMPT)
		parser_fail(parser, -ENODATA);
	kshape_refuse_token(parser, "this comment has no end");
	return NULL;
}

static void refuse_character(struct parser *parser)
{
	uint32_t character;

	if (!kshape_utf8_decode(parser->token.start, parser->end, &character))
		kshape_refuse_token(parser, INVALID_UTF8);
	else if (character >= 0x2018 && character <= 0x201f)
		kshape_refuse_token(parser, "a curly quote; write \" or '");
	else if (character > ' ' && character <= '~')
		kshape_refuse_token(parser, "unexpected character '%c'", (char)character);
	else
		kshape_refuse_token(parser, "unexpected character U+%04X", character);
}

static const char *lex_symbol(struct parser *parser)
{
	const char *start = parser->token.start;

	/* "a?.5:1" is a conditional. */
	if (!strncmp(start, "?.", 2) && isdigit((unsigned char)start[2]))
		return start + 1;
	for (size_t i = 0; i < COUNT(symbols); i++)
		if (!strncmp(start, symbols[i], strlen(symbols[i])))
			return start + strlen(symbols[i]);
	if (!*start || !strchr(single_symbols, *start))
		refuse_character(parser);
	return start + 1;
}

/* Return: Its end. */
static const char *lex_token(struct parser *parser)
{
	struct token *token = &parser->token;
	const char *start = token->start, *end = skip_while(start, parser->end, is_in_word);

	token->kind = TOKEN_LITERAL;
	if (isdigit((unsigned char)start[*start == '.']))
		return kshape_lex_number(parser);
	if (*start == '"' || *start == '\'')
		return kshape_lex_string(parser);
	token->kind = end > start ? TOKEN_WORD : TOKEN_SYMBOL;
	token->value = kshape_bytes(start, end - start);
	return end > start ? end : lex_symbol(parser);
}

/* Move to the next token. */
void kshape_lex(struct parser *parser)
{
	struct token *token = &parser->token;
	const char *next = token->end;

	if (parser->error)
		return;
	token->previous_end = next;
	move_to(token, next);
	token->starts_line = false;
	do {
		move_to(token, skip_while(next, parser->end, is_space));
		next = skip_comment(parser);
	} while (next);

	token->kind = TOKEN_END;
	token->end = token->start < parser->end && !parser->error ? lex_token(parser) :
								    token->start;
	if (parser->error)
		parser_fail(parser, parser->error);
}
