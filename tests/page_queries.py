"""Counting the queries of every page. The pages benchmark shares this."""

from django.db import connection


def page_queries(clients, paths):
    """By reader and name, for each of the paths that gives that reader a page."""
    counts, asked = {}, []

    def note(execute, *query):
        asked.append(query)
        return execute(*query)

    for who, client in clients.items():
        for name, path in paths.items():
            # The first visit may note that a take has been seen.
            answer = client.get(path, follow=True)
            if answer.status_code == 200 and "html" in answer["Content-Type"]:
                asked.clear()
                with connection.execute_wrapper(note):
                    client.get(path, follow=True)
                counts[who, name] = len(asked)
    return counts
