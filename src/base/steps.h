#pragma once

// Units and degrees to which what others see is rounded. Half a step is less than a trace's stand-off, so players who
// touch never overlap on a client.
#define FW_PLACE_STEP (1.0f / 32)
#define FW_PLAYER_ANGLE_STEP (360.0f / 1024)
#define FW_ANGLE_STEP (360.0f / 4096)
