/* Portable nodes that join and leave a running job. This is what MPI_Init and MPI_Finalize see. */
#pragma once

/* For an elastic job, once the engine runs. */
void gs_elastic_start(void);

/* On a portable node, waits until it has left the job. */
void gs_elastic_stop(void);

enum { GS_REPORT_RANK = 1, GS_REPORT_SIZE, GS_REPORT_TASKS };

/* Tells a portable node's guest, which a native rank does not have. */
#ifdef GRIDSPAN_PORTABLE
void gs_portable_report(int what, int value);
#else
static inline void gs_portable_report(int what, int value) { (void)what, (void)value; }
#endif
