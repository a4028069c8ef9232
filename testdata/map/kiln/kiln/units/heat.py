def celsius(fahrenheit):
    """The same temperature, as potters outside America say it."""
    return (fahrenheit - 32) * 5 / 9
