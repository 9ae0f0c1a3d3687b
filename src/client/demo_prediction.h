// The predicted player and its projectiles as a snapshot, so that a demo shows them without predicting. It has the
// layouts of the map's schema, and so outlives changes to the game's fields.
#pragma once

#include "flywheel/client.h"
#include "replica/tape.h"

// Replaces what the snapshot holds.
void fw_pack_prediction(const fw_client *client, fw_stamp stamp, fw_snapshot *snapshot);
// Its texts are moved to `texts`, which must outlive the client's map. What has a wrong layout is passed over.
void fw_unpack_prediction(fw_client *client, fw_snapshot *snapshot, fw_texts *texts);
