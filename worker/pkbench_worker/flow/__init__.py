"""The flow: simulate, synthesize, route. It knows neither Celery nor the database."""
