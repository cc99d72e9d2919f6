firstname = input("First name: ")
lastname = input("Last name: ")

initials = "{}.{}.".format(firstname[0], lastname[0]).upper()
login = lastname[:5] + firstname[:2]
login.lower()
address = "{}.{}@example.org".format(firstname, lastname).lower()

print("Initials:", initials)
print("User name:", login)
print("Email:", address)
