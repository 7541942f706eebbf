module example.com/cell

go 1.21
