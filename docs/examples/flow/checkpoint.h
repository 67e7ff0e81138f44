/* A run's whole state in one file, through MPI-IO. The file does not depend on how the domain was
 * cut, so any number of ranks can resume it. It has this header, in the machine's byte order, and
 * then the cells by rows from the bottom: four doubles each, and zeros for a solid one.
 *
 * Each function is collective, and ends the program with the cause if it fails. */
#ifndef CHECKPOINT_H
#define CHECKPOINT_H

#include "cavity.h"
#include "march.h"

typedef struct {
    char magic[8];
    int32_t version, size;
    double mach, reynolds;
    moment now;
    uint64_t cells_checksum;
    uint64_t checksum; /* of the header up to here */
} checkpoint_header;

/* Checks that a checkpoint could be written, before any work depends on it. */
void checkpoint_try(const block *b, const char *name);

/* An older file of that name stays whole until the new one is. */
void checkpoint_write(const block *b, const cavity_setup *setup, moment now, const char *name);

checkpoint_header checkpoint_read_header(MPI_Comm comm, const char *name);

void checkpoint_read_cells(block *b, const checkpoint_header *header, const char *name);

#endif
