// What the whole process has used.
#pragma once

// Seconds for which all of its threads have run.
double fw_process_time(void);
