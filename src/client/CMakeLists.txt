flywheel_layer(client USES console hud level effects replica sim)
