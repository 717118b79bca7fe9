# Copyright 2026 The arrowwire Authors
# SPDX-License-Identifier: Apache-2.0
"""Prints what the Flight SQL server at ADDRESS tells the ADBC driver: adbc_session.py ADDRESS QUERY."""

import sys

import adbc_driver_flightsql.dbapi as adbc
import pyarrow as pa

address, query = sys.argv[1:]


def show(table):
    print(table.schema)
    for row in table.to_pylist():
        print(list(row.values()))


with adbc.connect(f"grpc://{address}", autocommit=True) as connection, connection.cursor() as cursor:
    cursor.execute(query)
    show(cursor.fetch_arrow_table())

    cursor.executemany("INSERT INTO intTable (keyName, value) VALUES (?, ?)", [("bound", 5), (None, 6)])
    print("changed", cursor.rowcount)
    print("ingested", cursor.adbc_ingest("intTable", pa.table({"k": ["ingested"], "v": [7]}), mode="append"))
    cursor.execute("SELECT * FROM intTable WHERE value > ?", (0,))
    show(cursor.fetch_arrow_table())

    try:
        cursor.execute("SELECT * FROM missing")
        cursor.fetch_arrow_table()
    except adbc.Error as error:
        print(error.status_code, "no such table" in str(error))

    print(connection.adbc_get_table_types())
    print(connection.adbc_get_table_schema("intTable"))
    print(sorted(connection.adbc_get_info().items(), key=str))
    show(connection.adbc_get_objects().read_all())
