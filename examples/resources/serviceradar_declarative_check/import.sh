# By slug
terraform import serviceradar_declarative_check.by_hand shop-certificate
