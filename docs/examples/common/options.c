#include "options.h"

#include "program.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void help(const option *table, const char *summary) {
    say("Usage: %s [OPTION...]\n%s\n\n", program_name(), summary);
    for (const option *at = table; at->name; at++) {
        const char *value = at->file ? "FILE" : at->whole ? "N" : "X";
        say("  %s %-*s %s", at->name, 17 - (int)strlen(at->name), value, at->help);
        if (at->file) {
            say(" (default %s)\n", *at->file ? *at->file : "none");
        } else {
            say(" (%.10g to %.10g, default %.10g)\n", at->least, at->most,
                at->whole ? *at->whole : *at->real);
        }
    }
    MPI_Finalize();
    exit(0);
}

static void set(option *chosen, const char *value) {
    chosen->given = true;
    if (chosen->file) {
        *chosen->file = strcmp(value, "none") == 0 ? NULL : value;
        return;
    }
    char *end;
    double number = strtod(value, &end);
    bool in_range = !*end && number >= chosen->least && number <= chosen->most;
    if (!in_range || (chosen->whole && number != (int)number)) {
        give_up(WRONG_CALL, "%s takes a %s from %.10g to %.10g, not '%s'", chosen->name,
                chosen->whole ? "whole number" : "number", chosen->least, chosen->most, value);
    }
    if (chosen->whole) {
        *chosen->whole = (int)number;
    } else {
        *chosen->real = number;
    }
}

/* The index of the option that the word names, or else of the table's end. */
static int find(const option *table, const char *word) {
    size_t length = strcspn(word, "=");
    int i = 0;
    while (table[i].name && (strncmp(table[i].name, word, length) || table[i].name[length])) i++;
    return i;
}

void options_read(option *table, const char *summary, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) help(table, summary);
    }
    for (int i = 1; i < argc; i++) {
        option *chosen = &table[find(table, argv[i])];
        if (!chosen->name) give_up(WRONG_CALL, "there is no option '%s'; try --help", argv[i]);
        const char *equals = strchr(argv[i], '=');
        const char *value = equals ? equals + 1 : argv[++i];
        if (!value || !*value || strncmp(value, "--", 2) == 0) {
            give_up(WRONG_CALL, "%s needs a value", chosen->name);
        }
        set(chosen, value);
    }
}

bool option_given(const option *table, const char *name) { return table[find(table, name)].given; }
