// What the whole process has used.
#pragma once

// Seconds for which all of its threads have run.
double fw_process_time(void);
// Hands the system the heap's free pages, which would otherwise stay resident.
void fw_process_shrink(void);
