who = input("Name: ")
print(f"Hello, {who}!")
