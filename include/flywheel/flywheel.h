// Everything that a game can use.
#ifndef FLYWHEEL_FLYWHEEL_H
#define FLYWHEEL_FLYWHEEL_H

#include "flywheel/ai.h"
#include "flywheel/animation.h"
#include "flywheel/class.h"
#include "flywheel/client.h"
#include "flywheel/command.h"
#include "flywheel/console.h"
#include "flywheel/debug_draw.h"
#include "flywheel/effects.h"
#include "flywheel/engine.h"
#include "flywheel/entity.h"
#include "flywheel/field.h"
#include "flywheel/files.h"
#include "flywheel/game.h"
#include "flywheel/hud.h"
#include "flywheel/log.h"
#include "flywheel/math.h"
#include "flywheel/menu.h"
#include "flywheel/move.h"
#include "flywheel/physics.h"
#include "flywheel/player.h"
#include "flywheel/shot.h"
#include "flywheel/sound.h"
#include "flywheel/trace.h"
#include "flywheel/world.h"

#endif
