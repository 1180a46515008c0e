"""The worker process: Celery's one task, the table of jobs, and the sweeper."""
