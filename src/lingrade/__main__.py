def main() -> None:
    from lingrade import cli  # only now, as each worker imports the script that calls this

    cli.main()


if __name__ == "__main__":
    main()
