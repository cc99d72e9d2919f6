/* Runs the statements of a harness: PROGRAM NUMBER, for the file of calls with that number. Requests
   and messages are those of compare/calls/protocol.rs. No expected result ever comes here.

   A student's own strlen, strcmp or read would take the library's place, so this calls none of them. */
#define _GNU_SOURCE
#undef main
#include "grader-prelude.c"

#define LONGEST_VALUE 200000

#ifdef GRADER_NO_CALLS
#define grader_calls(file)
#else
void grader_calls(int file);
#endif

static FILE *requests, *channel;
/* The number of the statement that has been asked for, or -1 between statements. */
static int asked = -1;
/* The rest of its request has been read, and one more read gets the end of the input. */
static int has_no_more_lines, has_end, is_in_line;
/* The literal that is being written. */
static char literal[LONGEST_VALUE + 64];
static size_t length;

static void begin_message(const char *event) {
    fflush(stdout);
    fprintf(channel, "%cgrader%c{\"event\": \"%s\"", 0, 0, event);
}

static void end_message(void) {
    fprintf(channel, "}\n");
    fflush(channel);
}

static void tell(const char *event) {
    begin_message(event);
    end_message();
}

/* The next byte of the request's present word, or -1 at the word's end. */
static int next_byte(void) {
    int high = getc(requests), low;
    if (high < '0') {
        has_no_more_lines = high != ' ';
        return -1;
    }
    low = getc(requests);
    return (high - (high > '9' ? 'a' - 10 : '0')) * 16 + low - (low > '9' ? 'a' - 10 : '0');
}

/* Standard input, which has the lines of the statement that is being run. */
static long read_keyboard(char *buffer) {
    int next;
    if (!is_in_line && has_no_more_lines) {
        if (has_end) return has_end = 0;
        tell("wants-input");
        _Exit(0);
    }
    if (!is_in_line) tell("input");
    next = next_byte();
    is_in_line = next >= 0;
    *buffer = is_in_line ? next : '\n';
    return 1;
}

#ifdef __GLIBC__
static ssize_t read_cookie(void *cookie, char *buffer, size_t room) { return read_keyboard(buffer); }
#define OPEN_KEYBOARD() (stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_cookie}))
#elif defined(__APPLE__)
static int read_cookie(void *cookie, char *buffer, int room) { return read_keyboard(buffer); }
#define OPEN_KEYBOARD() (stdin = fropen(NULL, read_cookie))
#else
#define OPEN_KEYBOARD() ((void)0)
#endif

static void take_request(void) {
    int digit, number = 0;
    while ((digit = getc(requests)) >= '0') number = 10 * number + digit - '0';
    if (digit == EOF) exit(0);
    while (next_byte() >= 0) continue;
    asked = number;
    has_end = !has_no_more_lines;
    is_in_line = 0;
    OPEN_KEYBOARD();
}

/* Whether the statement with this number is to be run now. They are asked for in order. */
int grader_starts(int number) {
    if (asked < 0) take_request();
    return asked == number;
}

static void begin_result(const char *kind) {
    while (!has_no_more_lines) next_byte();
    asked = -1;
    begin_message("done");
    fprintf(channel, ", \"result\": {\"kind\": \"%s\"", kind);
}

static void end_result(void) {
    fprintf(channel, "}");
    end_message();
}

/* A statement that gives no value has ended. */
void grader_ends(void) {
    begin_result("statement");
    end_result();
}

#define ADD(...) (length += length < LONGEST_VALUE ? snprintf(literal + length, 64, __VA_ARGS__) : 0)

static void add_character(unsigned char character, char quote) {
    if (character == quote || character == '\\') ADD("\\%c", character);
    else if (character == '\n') ADD("\\n");
    else if (character == '\t') ADD("\\t");
    else if (character == 0) ADD("\\0");
    else if (character < ' ' || (character > '~' && quote == '\'')) ADD("\\x%02x", character);
    else ADD("%c", character);
}

static void add_string(const char *text, size_t most) {
    ADD("\"");
    for (size_t at = 0; at < most && text[at]; at++) add_character(text[at], '"');
    ADD("\"");
}

/* With the fewest digits that give the same number again. */
static void add_decimal(double number, int is_single) {
    char text[40];
    int is_whole = 1;
    for (int digits = is_single ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (is_single ? (float)strtod(text, NULL) == (float)number : strtod(text, NULL) == number) break;
    }
    for (const char *at = text; *at; at++) is_whole &= *at != '.' && *at != 'e';
    if (number != number) ADD("NAN");
    else if (number - number != 0) ADD(number < 0 ? "-INFINITY" : "INFINITY");
    else ADD("%s%s%s", text, is_whole ? ".0" : "", is_single ? "f" : "");
}

#define WRITER(name, type, writing) \
    static void name(const void *place) { \
        type value = *(type const *)place; \
        writing; \
    }
WRITER(write_bool, _Bool, ADD(value ? "true" : "false"))
WRITER(write_char, char, (ADD("'"), add_character(value, '\''), ADD("'")))
WRITER(write_signed_char, signed char, ADD("%d", value))
WRITER(write_unsigned_char, unsigned char, ADD("%d", value))
WRITER(write_short, short, ADD("%d", value))
WRITER(write_unsigned_short, unsigned short, ADD("%d", value))
WRITER(write_int, int, ADD("%d", value))
WRITER(write_unsigned, unsigned, ADD("%u", value))
WRITER(write_long, long, ADD("%ld", value))
WRITER(write_unsigned_long, unsigned long, ADD("%lu", value))
WRITER(write_long_long, long long, ADD("%lld", value))
WRITER(write_unsigned_long_long, unsigned long long, ADD("%llu", value))
WRITER(write_float, float, add_decimal(value, 1))
WRITER(write_double, double, add_decimal(value, 0))
WRITER(write_long_double, long double, add_decimal(value, 0))
WRITER(write_string, char *, value ? add_string(value, LONGEST_VALUE) : (void)ADD("NULL"))

/* In the order of the numbers that harness.h gives them. */
#define TYPE(type, writer) {#type, sizeof(type), writer}
static const struct {
    const char *name;
    size_t size;
    void (*write)(const void *);
} types[] = {
    TYPE(char, write_char), {"bool", sizeof(_Bool), write_bool},
    TYPE(signed char, write_signed_char), TYPE(unsigned char, write_unsigned_char),
    TYPE(short, write_short), TYPE(unsigned short, write_unsigned_short),
    TYPE(int, write_int), TYPE(unsigned, write_unsigned),
    TYPE(long, write_long), TYPE(unsigned long, write_unsigned_long),
    TYPE(long long, write_long_long), TYPE(unsigned long long, write_unsigned_long_long),
    TYPE(float, write_float), TYPE(double, write_double), TYPE(long double, write_long_double),
    TYPE(char *, write_string),
};

static void add_array(const char *start, int member, size_t size, size_t row) {
    if (member == 0 && !row) return add_string(start, size);
    ADD("{");
    for (size_t at = 0; at < size; at += row ? row : types[member].size) {
        if (at) ADD(", ");
        if (row) add_array(start + at, member, row, 0);
        else types[member].write(start + at);
    }
    ADD("}");
}

/* An expression has given the value at `place`. `type` is its number in `types`, and `member` that
   of what it points to, or they are -1. `size` is that of the whole array, or -1 if it is none.
   `row` is the size of one row if the array is a table, and otherwise 0. */
void grader_gives(const void *place, int type, int member, long size, long row, int is_void, int is_pointer) {
    const char *name = "struct";
    length = 0;
    if (is_void) {
        ADD("%s", name = "void");
    } else if (size >= 0 && member >= 0) {
        name = "array";
        add_array(*(char *const *)place, member, size, row);
    } else if (type >= 0) {
        name = types[type].name;
        types[type].write(place);
    } else if (is_pointer) {
        name = "pointer";
        ADD(*(void *const *)place ? "not NULL" : "NULL");
    } else {
        ADD("(a struct)");
    }
    begin_result("value");
    fprintf(channel, ", \"type\": \"%s\", \"%s\": \"", name, length < LONGEST_VALUE ? "literal" : "shown");
    for (size_t at = 0; at < length; at++) {
        fprintf(channel, literal[at] == '"' || literal[at] == '\\' ? "\\%c" : "%c", literal[at]);
    }
    fprintf(channel, "\"");
    end_result();
}

/* Tells which line called exit. */
static void locate_exit(void) {
#ifdef __GLIBC__
    if (asked >= 0) grader_locate_crash(0);
#endif
}

int main(int count, char **arguments) {
    int file = 0;
    for (const char *digit = arguments[count - 1]; *digit; digit++) file = 10 * file + *digit - '0';
    requests = stdin;
    channel = fdopen(1, "w");
    atexit(locate_exit);
    tell("ready");
    grader_calls(file);
    take_request();
}
