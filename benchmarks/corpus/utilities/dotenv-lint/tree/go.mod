module example.com/dotenv-lint

go 1.21
