flywheel_layer(client USES console level replica sim)
