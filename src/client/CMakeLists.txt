flywheel_layer(client USES console hud level replica sim)
