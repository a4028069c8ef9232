import psycopg


def total_weight():
    connection = psycopg.connect("")
    return connection.execute("SELECT sum(weight) FROM crates")
